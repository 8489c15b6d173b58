/** The way from other schedulers to a Croniqfile ({@code croniq migrate}), and back ({@code croniq export --crontab}). */
package dev.croniq.crontab;
