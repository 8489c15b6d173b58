/** For an application's tests, under any test framework. */
package dev.croniq.test;
