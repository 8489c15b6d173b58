/** Jobs and tasks in a Spring Boot application. Begin with {@link dev.croniq.spring.CroniqJob}. */
@NullMarked
package dev.croniq.spring;

import org.jspecify.annotations.NullMarked;
