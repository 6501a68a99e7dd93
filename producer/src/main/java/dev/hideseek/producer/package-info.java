/** The Java client. Start at {@link dev.hideseek.producer.HideseekClient}. */
@NullMarked
package dev.hideseek.producer;

import org.jspecify.annotations.NullMarked;
