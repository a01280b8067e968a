package io.github.deadline.internal.budget;

import io.github.deadline.Phase;
import org.jspecify.annotations.Nullable;

/**
 * One part of a request's time, with what is known of its slowest step. Its texts are safe to show as they are.
 *
 * @param phaseName what reports call the phase
 * @param steps how many statements, calls or borrows there were
 * @param subject what the step ran or called, without any values
 * @param site its stack is that of the code that waited
 * @param failure the latest error that a step of this kind met
 */
public record Delay(
        Phase phase,
        String phaseName,
        @Nullable String dependency,
        int steps,
        @Nullable String subject,
        @Nullable Throwable site,
        @Nullable String failure) {}
