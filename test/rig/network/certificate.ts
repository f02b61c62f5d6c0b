import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../files';

/** A throwaway certificate for 127.0.0.1. */
export function selfSigned() {
  const cwd = tempFolder('tls');
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem -subj /CN=localhost';
  const names = 'subjectAltName=IP:127.0.0.1,DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-addext', names], { cwd, stdio: 'pipe' });
  const certPath = path.join(cwd, 'cert.pem');
  return { key: fs.readFileSync(path.join(cwd, 'key.pem')), cert: fs.readFileSync(certPath), certPath };
}
