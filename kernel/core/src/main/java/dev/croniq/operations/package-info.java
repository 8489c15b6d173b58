/** The registry in which every interface finds its operations. */
package dev.croniq.operations;
