/** Charges the wait for one of Tomcat's threads to the request that waited. */
@NullMarked
package io.github.deadline.internal.integration.tomcat;

import org.jspecify.annotations.NullMarked;
