/** The starter's own replies on the servlet stack, for any integration that turns a request away. */
@NullMarked
package io.github.deadline.internal.support.servlet;

import org.jspecify.annotations.NullMarked;
