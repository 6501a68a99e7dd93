package dev.hideseek.schemas.internal;

/** Where readers find the schema that a value was written with. */
public interface WriterSchemas {
  /** Throws a {@link RegistryException} if that cannot be told now. */
  WriterSchema schema(int id);
}
