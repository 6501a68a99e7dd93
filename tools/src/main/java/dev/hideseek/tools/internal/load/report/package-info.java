/** Shows a load report to people: its tables, its page, and a baseline beside it. */
@NullMarked
package dev.hideseek.tools.internal.load.report;

import org.jspecify.annotations.NullMarked;
