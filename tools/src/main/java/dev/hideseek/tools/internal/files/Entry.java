package dev.hideseek.tools.internal.files;

import dev.hideseek.schemas.internal.Decoded;

/** One query of a file, valid or not, and the line on which it starts. */
public record Entry(long line, Decoded decoded) {}
