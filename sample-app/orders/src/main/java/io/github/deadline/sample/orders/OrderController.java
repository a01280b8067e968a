package io.github.deadline.sample.orders;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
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
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClientException;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/events/{id}")
class OrderController {

    private static final int BOOKING_FEE_CENTS = 250;

    private final InventoryClient inventory;
    private final OrderRepository orders;
    private final Optional<Promotions> promotions;
    private final Optional<Announcer> announcer;

    OrderController(
            InventoryClient inventory,
            OrderRepository orders,
            Optional<Promotions> promotions,
            Optional<Announcer> announcer) {
        this.inventory = inventory;
        this.orders = orders;
        this.promotions = promotions;
        this.announcer = announcer;
    }

    @GetMapping
    InventoryClient.Event event(@PathVariable long id) {
        return inventory.event(id);
    }

    @GetMapping("/quote")
    Quote quote(@PathVariable long id) {
        int fee = promotions.flatMap(current -> current.feeCents(id)).orElse(BOOKING_FEE_CENTS);
        return new Quote(inventory.price(id).cents(), fee);
    }

    /** Each write goes to another system. Once the seats are taken, the rest follow even late. */
    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    Order place(@PathVariable long id, @RequestBody Basket basket) {
        if (promotions.isPresent() && promotions.get().hasReachedLimit(basket.customer())) {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN, "This customer has too many orders");
        }
        inventory.reserve(id, basket.seats());
        Order order = new Order(UUID.randomUUID(), id, basket.customer(), basket.seats());
        orders.save(order);
        promotions.ifPresent(current -> current.count(order));
        announcer.ifPresent(broker -> broker.announce(order));
        return order;
    }

    /** For the back office: the gateway has no route to it. */
    @GetMapping("/orders")
    List<Order> orders(@PathVariable long id) {
        return orders.forEvent(id);
    }

    @ExceptionHandler
    ProblemDetail inventoryFailed(RestClientException failure) {
        return ProblemDetail.forStatus(
                failure instanceof HttpClientErrorException refusal ? refusal.getStatusCode() : HttpStatus.BAD_GATEWAY);
    }

    record Quote(int priceCents, int feeCents) {}

    record Basket(String customer, int seats) {

        Basket {
            Assert.hasText(customer, "A customer is required");
            Assert.isTrue(customer.length() <= 100, "A customer's name has at most 100 characters");
        }
    }
}
