package io.github.deadline.it.testing;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
class Shop {

    @Entity(name = "Seat")
    static class Seat {

        @Id
        long id;
    }

    @RestController
    static class Seats {

        @GetMapping("/seats")
        String seats() {
            return "free";
        }
    }
}
