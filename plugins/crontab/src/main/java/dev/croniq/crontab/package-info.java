/** The way from crontabs to a Croniqfile ({@code croniq migrate}), and back ({@code croniq export --crontab}). */
package dev.croniq.crontab;
