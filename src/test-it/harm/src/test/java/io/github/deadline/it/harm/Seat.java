package io.github.deadline.it.harm;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Seat {

    @Id
    int id;

    String holder;
}
