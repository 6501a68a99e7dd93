/** Reading the topics, for the client and the tools. Not public API. */
@NullMarked
package dev.hideseek.producer.internal;

import org.jspecify.annotations.NullMarked;
