package io.github.deadline.sample.inventory;

record Event(long id, String name, String venue, int seatsLeft) {}
