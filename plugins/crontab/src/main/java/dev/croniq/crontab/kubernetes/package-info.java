/** Reads the CronJobs in Kubernetes manifests. */
package dev.croniq.crontab.kubernetes;
