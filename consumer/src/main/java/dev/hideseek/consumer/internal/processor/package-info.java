/** The transactional loop. Start reading at {@code Worker}. Not public API. */
@NullMarked
package dev.hideseek.consumer.internal.processor;

import org.jspecify.annotations.NullMarked;
