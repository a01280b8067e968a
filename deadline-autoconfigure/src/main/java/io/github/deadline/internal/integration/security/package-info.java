/** Keeps a budget from ending between the check of a password and the record of its failure. */
@NullMarked
package io.github.deadline.internal.integration.security;

import org.jspecify.annotations.NullMarked;
