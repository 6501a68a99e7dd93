/** Brokers, processes and topics for tests and benchmarks. Never shipped. */
@NullMarked
package dev.hideseek.testkit;

import org.jspecify.annotations.NullMarked;
