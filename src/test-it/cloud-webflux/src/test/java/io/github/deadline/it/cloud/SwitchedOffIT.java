package io.github.deadline.it.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.internal.reporting.CoverageReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(
        properties = {"deadline.integrations.gateway.enabled=false", "deadline.integrations.load-balancer.enabled=false"
        })
class SwitchedOffIT extends CloudTest {

    @Test
    void theGatewayHasNoneOfTheStartersFilters(
            @Autowired List<GlobalFilter> filters, @Autowired CoverageReport report) {
        assertThat(filters)
                .isNotEmpty()
                .noneMatch(filter -> filter.getClass().getName().startsWith("io.github.deadline"));
        assertThat(report.gaps()).containsKey("gateway");
    }
}
