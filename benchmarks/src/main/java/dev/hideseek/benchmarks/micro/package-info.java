/** JMH benchmarks. */
@NullMarked
package dev.hideseek.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
