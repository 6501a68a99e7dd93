/** The failure that the processor and the client share. */
@NullMarked
package dev.hideseek.cluster;

import org.jspecify.annotations.NullMarked;
