/** Puts MongoDB's blocking and reactive clients under the budget. */
@NullMarked
package io.github.deadline.internal.integration.mongodb;

import org.jspecify.annotations.NullMarked;
