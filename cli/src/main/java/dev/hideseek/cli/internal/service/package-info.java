/** What surrounds a running processor: a local broker, supervision, metrics. Not public API. */
@NullMarked
package dev.hideseek.cli.internal.service;

import org.jspecify.annotations.NullMarked;
