package io.github.deadline.internal.reporting;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;

/** Turns a write operation away. Boot leaves the reason out of its 400 by default, so it is logged too. */
final class InvalidRequests {

    private static final Log logger = LogFactory.getLog(InvalidRequests.class);

    private InvalidRequests() {}

    /** {@code problem} must hold none of the caller's text. */
    static InvalidEndpointRequestException invalid(String problem) {
        logger.warn("An Actuator request changed nothing. " + problem);
        return new InvalidEndpointRequestException(problem, problem);
    }
}
