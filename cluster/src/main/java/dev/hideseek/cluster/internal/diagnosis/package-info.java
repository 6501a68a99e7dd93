/** Finds out whether a pipeline is moving, and if not, why. Not public API. */
@NullMarked
package dev.hideseek.cluster.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
