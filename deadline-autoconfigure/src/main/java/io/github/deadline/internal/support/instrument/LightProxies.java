package io.github.deadline.internal.support.instrument;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.springframework.cglib.core.SpringNamingPolicy;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.NoOp;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.objenesis.instantiator.ObjectInstantiator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Stand-ins for objects that a client makes for each call, where one of {@link BeanProxies} would cost more than the
 * call. All that depends on the class is worked out once. A stand-in is equal only to itself.
 */
public final class LightProxies {

    private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

    private static final ClassValue<Class<?>[]> INTERFACES = new ClassValue<>() {
        @Override
        protected Class<?>[] computeValue(Class<?> type) {
            return ClassUtils.getAllInterfacesForClass(type, type.getClassLoader());
        }
    };

    private static final ClassValue<ObjectInstantiator<?>> SUBCLASSES = new ClassValue<>() {
        @Override
        protected ObjectInstantiator<?> computeValue(Class<?> type) {
            Enhancer enhancer = new Enhancer();
            enhancer.setSuperclass(type);
            enhancer.setClassLoader(type.getClassLoader());
            enhancer.setNamingPolicy(SpringNamingPolicy.INSTANCE);
            enhancer.setCallbackTypes(new Class<?>[] {MethodInterceptor.class, NoOp.class});
            enhancer.setCallbackFilter(method -> method.getName().equals("finalize") ? 1 : 0);
            Class<?> subclass = enhancer.createClass();
            return OBJENESIS.getInstantiatorOf(subclass);
        }
    };

    private LightProxies() {}

    /** One call of a stand-in. Its {@code arguments} may be replaced before it proceeds. */
    @SuppressWarnings("ArrayRecordComponent") // It lives for one call, and is never compared.
    public record Call(
            Object target, Method method, @Nullable Object[] arguments) {

        public String name() {
            return method.getName();
        }

        public @Nullable Object proceed() throws Throwable {
            try {
                ReflectionUtils.makeAccessible(method);
                return method.invoke(target, arguments);
            } catch (InvocationTargetException failure) {
                throw failure.getTargetException();
            }
        }
    }

    /** What a stand-in does with each call. */
    @FunctionalInterface
    public interface Interceptor {
        @Nullable
        Object intercept(Call call) throws Throwable;
    }

    /** A stand-in with all the interfaces of {@code target}. */
    public static Object ofInterfaces(Object target, Interceptor interceptor) {
        Class<?> type = target.getClass();
        return Proxy.newProxyInstance(
                type.getClassLoader(),
                INTERFACES.get(type),
                (proxy, method, arguments) -> dispatch(proxy, target, method, arguments, interceptor));
    }

    /** A stand-in of the same class, which must be one that {@link BeanProxies#canReplace} allows. */
    public static Object ofClass(Object target, Interceptor interceptor) {
        Factory standIn =
                (Factory) SUBCLASSES.get(ClassUtils.getUserClass(target)).newInstance();
        MethodInterceptor callback =
                (proxy, method, arguments, unused) -> dispatch(proxy, target, method, arguments, interceptor);
        standIn.setCallbacks(new Callback[] {callback, NoOp.INSTANCE});
        return standIn;
    }

    @SuppressWarnings("ReferenceEquality")
    private static @Nullable Object dispatch(
            Object proxy,
            Object target,
            Method method,
            @Nullable Object @Nullable [] arguments,
            Interceptor interceptor)
            throws Throwable {
        Call call = new Call(target, method, arguments == null ? new Object[0] : arguments);
        if (ReflectionUtils.isEqualsMethod(method)) {
            return proxy == call.arguments()[0];
        }
        Object result = interceptor.intercept(call);
        // A fluent method must not hand the target out.
        return result == target && method.getReturnType().isInstance(proxy) ? proxy : result;
    }
}
