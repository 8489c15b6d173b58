package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A calendar, as it was written.
 *
 * @param id a UUID, or {@code dsl:NAME} in a Croniqfile
 * @param timezone null means UTC
 * @param rules Croniqfile {@code include} and {@code exclude} lines
 */
@RecordBuilder
public record CalendarDefinition(
        String id, String name, @Nullable ZoneId timezone, String rules) implements CalendarDefinitionBuilder.With {}
