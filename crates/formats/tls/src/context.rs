//! What connections share: identities, trust, and the limits on what they may negotiate.

use std::cell::{Cell, Ref, RefCell};
use std::ffi::c_int;
use std::rc::Rc;

use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::dh::Dh;
use openssl::error::ErrorStack;
use openssl::pkcs12::Pkcs12;
use openssl::pkey::{PKey, Private};
use openssl::sha::sha512;
use openssl::ssl::{
    SslCipher, SslContextBuilder, SslMethod, SslMode, SslOptions, SslSessionCacheMode as Cache,
};
use openssl::stack::{Stack, StackRef};
use openssl::x509::verify::X509VerifyFlags;
use openssl::x509::{X509, X509Ref, X509VerifyResult};

use crate::ffi::{self, check};
use crate::{Error, Result, Roots, cipher_list, connection, pem, without_nul};

pub const TICKET_KEYS_LENGTH: usize = 48;
/// Issuers that name each other must not be followed for ever.
const MAX_CHAIN: usize = 100;
const MIN_DH_BITS: i32 = 1024;
const ERR_R_UNSUPPORTED: c_int = 0x8010c;

pub(crate) struct Identity {
    pub certificate: X509,
    pub chain: Stack<X509>,
}

/// What OpenSSL has been given, kept so that a server's connection can change over to it.
#[derive(Default)]
pub(crate) struct Contents {
    pub identities: Vec<Identity>,
    pub keys: Vec<PKey<Private>>,
    pub authorities: Vec<X509>,
    pub session_id_context: Vec<u8>,
    roots: Option<Rc<Roots>>,
}

pub struct Context {
    library: RefCell<SslContextBuilder>,
    contents: RefCell<Contents>,
    ticket_keys: Cell<[u8; TICKET_KEYS_LENGTH]>,
}

impl Context {
    /// Versions are numbered as on the wire.
    pub fn new(min_version: i32, max_version: i32) -> Result<Self> {
        let mut library = SslContextBuilder::new(SslMethod::tls())?;
        library.set_mode(
            SslMode::RELEASE_BUFFERS | SslMode::ACCEPT_MOVING_WRITE_BUFFER | SslMode::NO_AUTO_CHAIN,
        );
        // The owner of a connection limits renegotiation, and keeps sessions if it wants them.
        library.set_options(SslOptions::from_bits_retain(ffi::SSL_OP_ALLOW_CLIENT_RENEGOTIATION));
        library.set_session_cache_mode(Cache::BOTH | Cache::NO_INTERNAL | Cache::NO_AUTO_CLEAR);
        // SAFETY: the context is valid.
        unsafe {
            check(ffi::SSL_CTX_set_min_proto_version(library.as_ptr(), min_version))?;
            check(ffi::SSL_CTX_set_max_proto_version(library.as_ptr(), max_version))?;
        }
        connection::install_callbacks(&mut library);
        let mut keys = [0; TICKET_KEYS_LENGTH];
        openssl::rand::rand_bytes(&mut keys)?;
        let context = Self {
            library: library.into(),
            contents: RefCell::default(),
            ticket_keys: keys.into(),
        };
        context.set_ticket_keys(keys)?;
        Ok(context)
    }

    pub(crate) fn as_ptr(&self) -> *mut ffi::SSL_CTX {
        self.library.borrow().as_ptr()
    }

    pub(crate) fn contents(&self) -> Ref<'_, Contents> {
        self.contents.borrow()
    }

    pub fn set_options(&self, bits: u64) {
        self.library.borrow_mut().set_options(SslOptions::from_bits_retain(bits));
    }

    /// For TLS 1.2 and below. An empty list allows none.
    pub fn set_ciphers(&self, list: &str) -> Result {
        let rules = cipher_list::case_sensitive(without_nul(list)?);
        match self.library.borrow_mut().set_cipher_list(&rules) {
            Err(_) if list.is_empty() => Ok(()),
            result => Ok(result?),
        }
    }

    /// For TLS 1.3.
    pub fn set_cipher_suites(&self, list: &str) -> Result {
        let rules = cipher_list::case_sensitive(without_nul(list)?);
        Ok(self.library.borrow_mut().set_ciphersuites(&rules)?)
    }

    pub fn cipher_names(&self) -> Vec<&'static str> {
        // SAFETY: a context always has a list, which is not changed while this reads it.
        let list =
            unsafe { StackRef::<SslCipher>::from_ptr(ffi::SSL_CTX_get_ciphers(self.as_ptr())) };
        list.iter().map(|cipher| cipher.name()).collect()
    }

    pub fn set_signature_algorithms(&self, list: &str) -> Result {
        let result = self.library.borrow_mut().set_sigalgs_list(without_nul(list)?);
        result.map_err(|_| Error::failed("Failed to set sigalgs"))
    }

    pub fn set_groups(&self, list: &str) -> Result {
        let result = self.library.borrow_mut().set_groups_list(without_nul(list)?);
        result.map_err(|_| Error::failed("Failed to set ECDH curve"))
    }

    pub fn choose_dh_parameters(&self) {
        // SAFETY: the context is valid.
        unsafe { ffi::SSL_CTX_set_dh_auto(self.as_ptr(), 1) };
    }

    /// Returns the size of the prime. Text without parameters leaves DHE off.
    pub fn set_dh_parameters(&self, text: &[u8]) -> Result<Option<i32>> {
        let text = &text[..text.len().min(c_int::MAX as usize)];
        let Ok(parameters) = Dh::params_from_pem(text) else { return Ok(None) };
        let bits = parameters.prime_p().num_bits();
        if bits < MIN_DH_BITS {
            let message = "DH parameter is less than 1024 bits";
            return Err(Error::Refused { code: "ERR_INVALID_ARG_VALUE", message });
        }
        let result = self.library.borrow_mut().set_tmp_dh(&parameters);
        result.map(|()| Some(bits)).map_err(|_| Error::failed("Error setting temp DH parameter"))
    }

    pub fn set_session_id_context(&self, id: &[u8]) -> Result {
        self.library.borrow_mut().set_session_id_context(id)?;
        self.contents.borrow_mut().session_id_context = id.to_vec();
        Ok(())
    }

    pub fn set_session_timeout(&self, seconds: i32) {
        // SAFETY: the context is valid.
        unsafe { ffi::SSL_CTX_set_timeout(self.as_ptr(), seconds.into()) };
    }

    pub fn ticket_keys(&self) -> [u8; TICKET_KEYS_LENGTH] {
        self.ticket_keys.get()
    }

    /// The first 16 bytes are the public name of the keys. OpenSSL wants 64 secret ones after it.
    pub fn set_ticket_keys(&self, keys: [u8; TICKET_KEYS_LENGTH]) -> Result {
        let mut stretched = [&keys[..16], &sha512(&keys)].concat();
        let (length, start) = (stretched.len() as _, stretched.as_mut_ptr().cast());
        // SAFETY: OpenSSL checks the length and copies the bytes.
        check(unsafe {
            ffi::SSL_CTX_ctrl(self.as_ptr(), ffi::SSL_CTRL_SET_TLSEXT_TICKET_KEYS, length, start)
        })?;
        self.ticket_keys.set(keys);
        Ok(())
    }

    pub fn trust_roots(&self, roots: Rc<Roots>) {
        self.contents.borrow_mut().roots = Some(roots);
    }

    /// As in Node, whatever is not a certificate is passed over.
    pub fn trust_authorities(&self, text: &[u8]) -> Result {
        pem::certificates(text).found.into_iter().try_for_each(|it| self.trust(it))
    }

    fn trust(&self, authority: X509) -> Result {
        self.library.borrow_mut().add_client_ca(&authority)?;
        self.library.borrow_mut().cert_store_mut().add_cert(authority.clone())?;
        self.admit_roots_of(&authority)?;
        self.contents.borrow_mut().authorities.push(authority);
        Ok(())
    }

    pub fn allow_partial_chains(&self) -> Result {
        Ok(self.library.borrow_mut().cert_store_mut().set_flags(X509VerifyFlags::PARTIAL_CHAIN)?)
    }

    pub fn add_revocation_lists(&self, text: &[u8]) -> Result {
        let lists = pem::revocation_lists(text).whole().unwrap_or_default();
        if lists.is_empty() {
            return Err(Error::failed("Failed to parse CRL"));
        }
        let mut library = self.library.borrow_mut();
        let store = library.cert_store_mut();
        for list in lists {
            // SAFETY: both are valid, and the store takes its own reference.
            check(unsafe { ffi::X509_STORE_add_crl(store.as_ptr(), list.as_ptr()) })?;
        }
        Ok(store.set_flags(X509VerifyFlags::CRL_CHECK | X509VerifyFlags::CRL_CHECK_ALL)?)
    }

    /// Puts in OpenSSL's store the roots that the check of `certificate` may ask for.
    pub(crate) fn admit_roots_of(&self, certificate: &X509Ref) -> Result {
        let Some(roots) = self.contents().roots.clone() else { return Ok(()) };
        let mut found = roots.named(certificate.subject_name());
        found.extend(roots.named(certificate.issuer_name()));
        let mut admitted = Vec::new();
        while let Some(root) = found.pop() {
            if !admitted.contains(&root) {
                self.library.borrow_mut().cert_store_mut().add_cert(root.clone())?;
                found.extend(roots.named(root.issuer_name()));
                admitted.push(root);
            }
        }
        Ok(())
    }

    /// The issuers of `certificate`, nearest first, from `offered` or else from those trusted.
    pub(crate) fn issuers_of(&self, certificate: &X509, offered: &[X509]) -> Vec<X509> {
        let contents = self.contents();
        let mut chain = vec![certificate.clone()];
        while let Some(last) = chain.last().filter(|it| chain.len() < MAX_CHAIN && !issued(it, it))
        {
            let roots = contents.roots.iter().flat_map(|roots| roots.named(last.issuer_name()));
            let mut known = offered.iter().chain(&contents.authorities).cloned().chain(roots);
            match known.find(|it| issued(it, last) && !chain.contains(it)) {
                Some(issuer) => chain.push(issuer),
                None => break,
            }
        }
        chain.split_off(1)
    }

    /// `text` has a certificate, and then any that lead from it to a root.
    pub fn add_certificate(&self, text: &[u8]) -> Result {
        let blocks = pem::certificates(text);
        if blocks.found.is_empty() {
            return Err(blocks.stopped.into());
        }
        let mut chain = blocks.whole()?;
        self.add_identity(chain.remove(0), chain)
    }

    /// A missing chain is completed here, once. OpenSSL would do it in every handshake.
    fn add_identity(&self, certificate: X509, mut issuers: Vec<X509>) -> Result {
        self.library.borrow_mut().set_certificate(&certificate)?;
        if issuers.is_empty() {
            issuers = self.issuers_of(&certificate, &[]);
        }
        let mut chain = Stack::new()?;
        issuers.into_iter().try_for_each(|issuer| chain.push(issuer))?;
        let (copy, list) = ffi::shared(&*chain);
        // SAFETY: the control takes a stack of certificates, and copies it.
        check(unsafe { ffi::SSL_CTX_ctrl(self.as_ptr(), ffi::SSL_CTRL_CHAIN, copy, list) })?;
        self.contents.borrow_mut().identities.push(Identity { certificate, chain });
        Ok(())
    }

    pub fn add_key(&self, text: &[u8], passphrase: &[u8]) -> Result {
        self.use_key(pem::private_key(text, passphrase)?)
    }

    fn use_key(&self, key: PKey<Private>) -> Result {
        self.library.borrow_mut().set_private_key(&key)?;
        self.contents.borrow_mut().keys.push(key);
        Ok(())
    }

    /// Takes the identity of a PKCS #12 archive, and trusts its other certificates.
    pub fn add_archive(&self, der: &[u8], passphrase: &str) -> Result {
        let passphrase = without_nul(passphrase)?;
        let archive = Pkcs12::from_der(der).and_then(|it| it.parse2(passphrase));
        let archive = archive.map_err(explain_archive)?;
        let key = archive.pkey.ok_or(Error::failed("Unable to load private key from PFX data"))?;
        let own = archive.cert.ok_or(Error::failed("Unable to load certificate from PFX data"))?;
        let others: Vec<_> = archive.ca.into_iter().flatten().collect();
        self.add_identity(own, others.clone())?;
        self.use_key(key)?;
        others.into_iter().try_for_each(|authority| self.trust(authority))
    }

    /// The certificate that was added last, and its issuer if that is known.
    pub fn certificate_and_issuer(&self) -> Option<(X509, Option<X509>)> {
        let contents = self.contents();
        let Identity { certificate, chain } = contents.identities.last()?;
        let offered: Vec<_> = chain.iter().map(ToOwned::to_owned).collect();
        let issuer = self.issuers_of(certificate, &offered).into_iter().next();
        Some((certificate.clone(), issuer))
    }
}

fn issued(issuer: &X509Ref, subject: &X509Ref) -> bool {
    issuer.issued(subject) == X509VerifyResult::OK
}

fn explain_archive(stack: ErrorStack) -> Error {
    match stack.errors().first() {
        Some(error) if error.reason_code() == ERR_R_UNSUPPORTED => Error::Refused {
            code: "ERR_CRYPTO_UNSUPPORTED_OPERATION",
            message: "Unsupported PKCS12 PFX data",
        },
        first => {
            let message = match first.and_then(|error| error.reason()) {
                // A length that runs past the end, in the words of OpenSSL's stream reader.
                Some("too long") => "not enough data",
                reason => reason.unwrap_or("Unknown error"),
            };
            Error::Refused { code: "", message }
        }
    }
}
