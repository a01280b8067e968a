/** The settings under {@code deadline}. The keys are API; these types are not. */
@NullMarked
package io.github.deadline.properties;

import org.jspecify.annotations.NullMarked;
