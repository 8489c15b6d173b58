/** Speaks OpenID Connect. The plugin accounts makes users and sign-ins of what is found here. */
package dev.croniq.sso;
