package io.github.deadline.sample.inventory;

import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClientException;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/events/{id}")
class EventController {

    private final EventRepository events;
    private final VenueClient venues;

    EventController(EventRepository events, VenueClient venues) {
        this.events = events;
        this.venues = venues;
    }

    @GetMapping
    Event event(@PathVariable long id) {
        return events.find(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    }

    @GetMapping("/price")
    VenueClient.Price price(@PathVariable long id) {
        return venues.price(event(id));
    }

    @PostMapping("/reservations")
    @ResponseStatus(HttpStatus.CREATED)
    void reserve(@PathVariable long id, @RequestBody Reservation reservation) {
        if (!events.reserve(id, reservation.seats())) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, event(id).name() + " has too few seats left");
        }
    }

    @ExceptionHandler(RestClientException.class)
    ProblemDetail venueFailed() {
        return ProblemDetail.forStatus(HttpStatus.BAD_GATEWAY);
    }

    record Reservation(int seats) {

        Reservation {
            Assert.isTrue(seats > 0, "At least one seat is required");
        }
    }
}
