package io.github.deadline.internal.integration.mongodb;

import com.mongodb.client.model.CountOptions;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.codecs.configuration.CodecRegistry;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Stands for a client, a database or a collection of either driver, and sorts its methods into reads and writes. */
record Operations(Object target, Driver driver) implements Proxies.Handler {

    private static final Set<String> HANDLES = Set.of("MongoCluster", "MongoDatabase", "MongoCollection");

    private static final Set<String> READING_COMMANDS = Set.of(
            "buildinfo",
            "collstats",
            "count",
            "dbstats",
            "distinct",
            "explain",
            "find",
            "hello",
            "ismaster",
            "ping",
            "serverstatus");

    /** The methods of both drivers that change anything begin with one of these. */
    private static final List<String> WRITES =
            List.of("insert", "update", "replace", "delete", "findOneAnd", "bulkWrite", "create", "drop", "rename");

    @Override
    public @Nullable Object handle(Object proxy, Method method, Object[] arguments) {
        String name = method.getName();
        return switch (name) {
            case "find", "distinct" -> query(method, arguments, false);
            case "aggregate" -> query(method, arguments, writesItsResult(arguments));
            case "mapReduce" -> query(method, arguments, true);
            case "countDocuments" -> driverFor(arguments).read(comment -> count(method, arguments, comment));
            case "estimatedDocumentCount" -> run(method, arguments, false);
            case "runCommand" -> run(method, arguments, !isReadingCommand(arguments));
            default -> {
                if (name.startsWith("get") || name.startsWith("with")) {
                    yield narrowed(method, arguments);
                }
                if (name.startsWith("list")) {
                    yield query(method, arguments, false);
                }
                yield WRITES.stream().anyMatch(name::startsWith)
                        ? run(method, arguments, true)
                        : Proxies.call(target, method, arguments);
            }
        };
    }

    private @Nullable Object narrowed(Method method, Object[] arguments) {
        Object result = Proxies.call(target, method, arguments);
        Class<?> type = method.getReturnType();
        return result != null && HANDLES.contains(type.getSimpleName())
                ? Proxies.of(result, new Operations(result, driver), type)
                : result;
    }

    private @Nullable Object run(Method method, Object[] arguments, boolean writes) {
        return writes
                ? driver.write(() -> Proxies.call(target, method, arguments))
                : driverFor(arguments).read(comment -> Proxies.call(target, method, arguments));
    }

    private Object query(Method method, Object[] arguments, boolean writes) {
        Object query = Objects.requireNonNull(Proxies.call(target, method, arguments));
        return new Query(query, writes, driverFor(arguments)).standIn(query, method.getReturnType());
    }

    private Driver driverFor(Object[] arguments) {
        return arguments.length == 0 ? driver : driver.forArgument(arguments[0]);
    }

    /** Counts through the overload that takes options, with a copy of the application's. */
    private @Nullable Object count(Method method, Object[] arguments, @Nullable String comment) {
        CountOptions given = first(arguments, CountOptions.class).orElseGet(CountOptions::new);
        if (comment == null || given.getComment() != null) {
            return Proxies.call(target, method, arguments);
        }
        List<Class<?>> types = new ArrayList<>(List.of(method.getParameterTypes()));
        List<Object> values = new ArrayList<>(Arrays.asList(arguments));
        if (!types.contains(Bson.class)) {
            types.add(Bson.class);
            values.add(new BsonDocument());
        }
        if (!types.contains(CountOptions.class)) {
            types.add(CountOptions.class);
            values.add(given);
        }
        values.set(
                values.size() - 1,
                new CountOptions()
                        .collation(given.getCollation())
                        .hint(given.getHint())
                        .hintString(given.getHintString())
                        .limit(given.getLimit())
                        .skip(given.getSkip())
                        .maxTime(given.getMaxTime(TimeUnit.MILLISECONDS), TimeUnit.MILLISECONDS)
                        .comment(comment));
        Method full = ClassUtils.getMethod(method.getDeclaringClass(), method.getName(), types.toArray(Class[]::new));
        return Proxies.call(target, full, values.toArray());
    }

    private boolean writesItsResult(Object[] arguments) {
        List<?> pipeline = first(arguments, List.class).orElseGet(List::of);
        return !pipeline.isEmpty()
                && pipeline.get(pipeline.size() - 1) instanceof Bson last
                && Set.of("$out", "$merge").contains(firstKey(last));
    }

    private boolean isReadingCommand(Object[] arguments) {
        return first(arguments, Bson.class)
                .filter(command -> READING_COMMANDS.contains(firstKey(command).toLowerCase(Locale.ROOT)))
                .isPresent();
    }

    private String firstKey(Bson document) {
        Map<?, ?> fields =
                document instanceof Map<?, ?> map ? map : document.toBsonDocument(BsonDocument.class, codecs());
        return fields.isEmpty() ? "" : String.valueOf(fields.keySet().iterator().next());
    }

    /** The two drivers share no interface that has this method. */
    private CodecRegistry codecs() {
        Method getter = ClassUtils.getMethod(target.getClass(), "getCodecRegistry");
        Method declared = ClassUtils.getInterfaceMethodIfPossible(getter, target.getClass());
        return (CodecRegistry) Objects.requireNonNull(ReflectionUtils.invokeMethod(declared, target));
    }

    private static <T> Optional<T> first(Object[] arguments, Class<T> type) {
        return Stream.of(arguments).filter(type::isInstance).map(type::cast).findFirst();
    }
}
