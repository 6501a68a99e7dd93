/** The benchmarks' driver. Never shipped. */
@NullMarked
package dev.hideseek.benchmarks;

import org.jspecify.annotations.NullMarked;
