/** Tasks by id, and the runs that wait on disk alone. All that needs no state of the engine is here. */
@NullMarked
package dev.croniq.feature.tasks;

import org.jspecify.annotations.NullMarked;
