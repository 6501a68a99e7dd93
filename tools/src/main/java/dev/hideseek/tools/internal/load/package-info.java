/** The load test. Not public API. */
@NullMarked
package dev.hideseek.tools.internal.load;

import org.jspecify.annotations.NullMarked;
