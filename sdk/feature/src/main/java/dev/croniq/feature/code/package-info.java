/** Which of an application's live copies defines each job in its code. */
package dev.croniq.feature.code;
