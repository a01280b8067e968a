package io.github.deadline.sample.orders;

import java.util.UUID;

record Order(UUID id, long eventId, String customer, int seats) {}
