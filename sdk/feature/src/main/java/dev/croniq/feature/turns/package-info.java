/** How a plugin takes part in the turns of the scheduler, and so in its commits. */
package dev.croniq.feature.turns;
