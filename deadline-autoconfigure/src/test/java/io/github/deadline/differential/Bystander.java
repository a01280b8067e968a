package io.github.deadline.differential;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A later request, which looks in the cache and on every pooled connection for what some handlers left behind. */
@RestController
final class Bystander {

    private static final String NO_SUCH_TABLE = "42S02";

    private final DataSource pool;
    private final int poolSize;
    private final Shop.Rates rates;
    private final ObjectProvider<Clients> clients;
    private final Sql sql;
    private final Journal journal;

    Bystander(
            DataSource pool,
            Shop.Rates rates,
            ObjectProvider<Clients> clients,
            Sql sql,
            Journal journal,
            @Value("${spring.datasource.hikari.maximum-pool-size}") int poolSize) {
        this.pool = pool;
        this.poolSize = poolSize;
        this.rates = rates;
        this.clients = clients;
        this.sql = sql;
        this.journal = journal;
    }

    /** Gives the ids of the steps that left something. It fails if a connection is lost or broken. */
    @GetMapping("/bystander")
    List<Integer> look(@RequestParam(name = "handlers", defaultValue = "") List<Integer> handlers) throws SQLException {
        List<Integer> found = new ArrayList<>();
        List<Step> holders = new ArrayList<>();
        handlers.stream().map(journal.programs::get).flatMap(Step::all).forEach(step -> {
            switch (step.kind()) {
                case LOCK, SETTING, SETTING_BY_QUERY, TEMPORARY_TABLE -> holders.add(step);
                case CACHED_READ -> {
                    if (!rates.rate(step.id(), 0).equals(Shop.Rates.REAL)) {
                        found.add(step.id());
                    }
                }
                case CLIENT -> {
                    if (clients.getObject().leftBehind(step.operation(), step.id())) {
                        found.add(step.id());
                    }
                }
                default -> {}
            }
        });
        search(poolSize, holders, found);
        return found;
    }

    /** Keeps each connection while it borrows the next, so that it meets them all. */
    private void search(int connections, List<Step> holders, List<Integer> found) throws SQLException {
        if (connections == 0) {
            return;
        }
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql.read(0));
            for (Step step : holders) {
                if (isThere(statement, sql.state(step).probe())) {
                    found.add(step.id());
                }
            }
            search(connections - 1, holders, found);
        }
    }

    private static boolean isThere(Statement statement, String probe) throws SQLException {
        try (ResultSet rows = statement.executeQuery(probe)) {
            return rows.next() && rows.getInt(1) > 0;
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }
}
