package io.github.deadline.internal.integration.webflux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.deadline.Phase;
import io.github.deadline.internal.budget.Budget;
import io.github.deadline.internal.budget.BudgetRuntime;
import io.github.deadline.internal.budget.Events;
import io.github.deadline.internal.budget.StepRules;
import io.github.deadline.internal.support.reactive.ReactiveBudgets;
import io.github.deadline.internal.time.Clock;
import io.github.deadline.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

class HandlingContextTest {

    private final Budget budget =
            BudgetRuntime.withDefaults(Clock.system(), new Events() {}).jobBudget(Nanos.UNLIMITED);

    @Test
    void holdsItsOwnKeysBesideThoseAddedBeforeAndAfter() {
        Context context = over(Context.of("before", 1)).put("after", 2);

        Map<Object, Object> listed = new HashMap<>();
        Context.of("merged", 3).putAll(context.readOnly()).forEach(listed::put);

        assertThat(listed)
                .containsOnlyKeys("before", "after", "merged", ReactiveBudgets.KEY, ReactiveBudgets.DROPPED_ERRORS);
        assertThat(context.size()).isEqualTo(4);
        assertThat(context.get(Budget.class)).isSameAs(budget);
        assertThat(context.<Integer>get("before")).isEqualTo(1);
        assertThat(context.getOrDefault("after", 0)).isEqualTo(2);
        assertThatThrownBy(() -> context.get("absent")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void itsBudgetCanBeReplacedOrRemoved() {
        Context context = over(Context.empty());
        Budget other = budget.detached();

        assertThat(ReactiveBudgets.with(context, other).get(Budget.class)).isSameAs(other);
        assertThat(context.delete(Budget.class).hasKey(Budget.class)).isFalse();
        assertThat(context.get(Budget.class)).isSameAs(budget);
    }

    @Test
    void anErrorThatIsDroppedBeforeAnyCutReachesTheApplicationsHandler() {
        List<Throwable> dropped = new ArrayList<>();
        Consumer<Throwable> handler = dropped::add;
        Exception failure = new IllegalStateException();

        Operators.onErrorDropped(
                failure,
                over(Context.of(ReactiveBudgets.DROPPED_ERRORS, handler)).put("after", 2));

        assertThat(dropped).containsExactly(failure);
    }

    private Context over(Context outer) {
        return new HandlingContext(outer, budget, budget.beginAnyway(StepRules.of(Phase.HANDLER)));
    }
}
