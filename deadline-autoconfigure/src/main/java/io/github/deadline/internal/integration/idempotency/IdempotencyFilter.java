package io.github.deadline.internal.integration.idempotency;

import io.github.deadline.DeadlineExceededException;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Step;
import io.github.deadline.internal.integration.idempotency.KeyTable.Claim;
import io.github.deadline.internal.integration.idempotency.KeyTable.Earlier;
import io.github.deadline.internal.policy.inbound.InboundRequest;
import io.github.deadline.internal.policy.inbound.KeyedRequest;
import io.github.deadline.internal.policy.inbound.RouteTable;
import io.github.deadline.internal.support.servlet.ServletReplies;
import io.github.deadline.properties.DeadlineProperties;
import io.github.deadline.properties.IdempotencyProperties;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.UrlPathHelper;

/**
 * Runs a keyed request if it can claim the key, and otherwise answers for the request that did. It has no order, which
 * puts it after every filter of the application: a replay must pass the same checks as the first request.
 */
public final class IdempotencyFilter extends OncePerRequestFilter {

    private final IdempotencyStore store;
    private final ServletReplies replies;
    private final BudgetRuntime runtime;
    private final IdempotencyProperties settings;
    private final RouteTable<IdempotencyProperties.Route> routes = new RouteTable<>("deadline.idempotency.routes");
    private final SecureRandom fences = new SecureRandom();

    /** The headers and cookies that are no clues to the caller: those ignored, and those that a row's id holds. */
    private final Set<String> noClues;

    private final int formLimit;

    /** {@code formLimit} is the container's limit on the size of a form, in bytes. */
    public IdempotencyFilter(
            IdempotencyStore store,
            ServletReplies replies,
            BudgetRuntime runtime,
            DeadlineProperties properties,
            int formLimit) {
        this.store = store;
        this.replies = replies;
        this.runtime = runtime;
        this.settings = properties.idempotency();
        this.formLimit = formLimit;
        this.noClues = Stream.concat(
                        Stream.concat(settings.callerHeaders().stream(), settings.ignoredHeaders().stream()),
                        Stream.ofNullable(properties.server().headers().absolute()))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        settings.routes().forEach(route -> routes.add(route.pattern(), route.methods(), route));
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        KeyedRun run = KeyedRun.of(request);
        if (run != null) {
            run.dispatch(request, response, chain);
            return;
        }
        String path = UrlPathHelper.rawPathInstance.getPathWithinApplication(request);
        IdempotencyProperties.Route route = isAsyncDispatch(request) ? null : routes.match(request.getMethod(), path);
        if (route == null || (request.getHeader(KeyHeader.NAME) == null && !route.required())) {
            chain.doFilter(request, response);
            return;
        }
        try {
            runOnce(path, key(request), request, response, chain);
        } catch (NotRun notRun) {
            replies.send(notRun.reason().reply(settings.documentation()), request, response);
        }
    }

    private void runOnce(
            String path, String key, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws NotRun, ServletException, IOException {
        Caller caller = new Caller(request, noClues);
        String id = Digests.id(request, path, key, caller.scope(), settings.callerHeaders());
        String guardId = caller.hasRenewableScope()
                ? Digests.id(request, path, key, Caller.ANONYMOUS, settings.callerHeaders())
                : null;
        Payload payload = Payload.read(request, (int) settings.maxRequestSize().toBytes(), formLimit);
        KeyedRun run = null;
        try {
            String clues = Digests.ofClues(id, caller.clues());
            Claim claim = new Claim(id, guardId, clues, payload.fingerprint(), fences.nextLong());
            InboundRequest inbound = (InboundRequest) request.getAttribute(InboundRequest.ATTRIBUTE);
            if (inbound != null) {
                // Until it has its key, even a protected request has nothing to finish.
                inbound.waitAtDoor();
            }
            KeyedRequest keyed = new KeyedRequest(runtime.currentBudget(), payload.hasBody());
            Optional<Earlier> earlier = claim(claim, keyed);
            if (earlier.isPresent()) {
                answer(earlier.get(), claim, caller, payload).replay(response);
                return;
            }
            try {
                keyed.checkTimeLeft();
            } catch (DeadlineExceededException expiry) {
                store.settle(claim, 0, table -> table.free(claim));
                throw expiry;
            }
            if (inbound != null) {
                inbound.enterHandler();
            }
            var recording = new RecordingResponse(
                    request, response, (int) settings.maxResponseSize().toBytes());
            run = new KeyedRun(store, claim, keyed, payload, recording, settings.freeKeyWhen());
            run.attachTo(request);
            run.dispatch(payload.unread(recording), recording, chain);
        } finally {
            if (run == null || !run.isAsync()) {
                payload.close();
            }
        }
    }

    private static String key(HttpServletRequest request) throws NotRun {
        List<@Nullable String> keys = Collections.list(request.getHeaders(KeyHeader.NAME)).stream()
                .<@Nullable String>map(KeyHeader::parse)
                .distinct()
                .toList();
        String key = keys.size() == 1 ? keys.get(0) : null;
        if (key == null) {
            throw new NotRun(keys.isEmpty() ? Reason.KEY_MISSING : Reason.KEY_INVALID);
        }
        return key;
    }

    private Optional<Earlier> claim(Claim claim, KeyedRequest keyed) throws NotRun {
        Step step = keyed.beginClaim();
        try {
            return store.claim(claim, keyed.limitOf(step));
        } catch (SQLException | DeadlineExceededException failure) {
            DeadlineExceededException expiry = keyed.expiryOfClaim(step, failure);
            if (expiry != null) {
                throw expiry;
            }
            logger.warn("Could not check an idempotency key, so its request was refused: " + failure);
            throw new NotRun(Reason.STORE_UNAVAILABLE);
        } finally {
            step.end();
        }
    }

    private static Answer answer(Earlier earlier, Claim claim, Caller caller, Payload payload)
            throws NotRun, IOException {
        Answer answer = earlier.answer();
        if (earlier.clues() == null
                ? !caller.isKnownByScopeAlone()
                : !earlier.clues().equals(claim.clues())) {
            throw new NotRun(Reason.CALLER_DIFFERS);
        }
        if (!earlier.fingerprint().equals(claim.fingerprint()) && !payload.hadFingerprint(earlier.fingerprint())) {
            throw new NotRun(Reason.PAYLOAD_DIFFERS);
        }
        if (answer == null) {
            throw new NotRun(earlier.leased() ? Reason.IN_FLIGHT : Reason.OUTCOME_UNKNOWN);
        }
        if (answer.kind() == Answer.Kind.NOT_KEPT) {
            throw new NotRun(Reason.ANSWER_NOT_KEPT);
        }
        return answer;
    }
}
