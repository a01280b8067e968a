package io.github.deadline.it.harm;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;

@Entity
class Entry {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Integer n;

    String id;
    String step;

    Entry() {}

    Entry(String id, String step) {
        this.id = id;
        this.step = step;
    }
}
