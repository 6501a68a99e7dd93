/** The same job, written in the other usual ways. */
@NullMarked
package dev.hideseek.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
