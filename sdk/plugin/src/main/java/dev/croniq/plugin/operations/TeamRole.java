package dev.croniq.plugin.operations;

/**
 * A person's place in one team.
 *
 * @param team its name; while no team has that name, the role gives nothing
 */
public record TeamRole(String team, Role role) {}
