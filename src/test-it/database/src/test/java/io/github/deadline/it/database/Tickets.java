package io.github.deadline.it.database;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;

interface Tickets extends JpaRepository<Ticket, Long> {

    @Query(value = "select 1 from pg_sleep(100)", nativeQuery = true)
    int endless();
}
