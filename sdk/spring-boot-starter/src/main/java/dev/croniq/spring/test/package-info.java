/** The test kit, in a Spring test. */
@NullMarked
package dev.croniq.spring.test;

import org.jspecify.annotations.NullMarked;
