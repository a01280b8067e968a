package io.github.deadline.it.database;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Ticket {

    @Id
    private Long id;

    Ticket() {}

    Ticket(long id) {
        this.id = id;
    }
}
