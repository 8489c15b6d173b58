/** The data of the dashboard's timeline. */
package dev.croniq.insights.timeline;
