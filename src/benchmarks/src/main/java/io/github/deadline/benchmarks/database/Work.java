package io.github.deadline.benchmarks.database;

import java.sql.SQLException;
import javax.sql.DataSource;

/** Something done with a data source, from the borrow to the return. */
@FunctionalInterface
interface Work {

    void run(DataSource source) throws SQLException;
}
