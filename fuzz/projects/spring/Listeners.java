package shop;

import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Profile;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.stereotype.Component;

@Component
@Profile("!test & (eu | us)")
@ConditionalOnProperty(name = "shop.enabled", havingValue = "true", matchIfMissing = true)
public class Listeners {
  static final int LIMIT = 0x64;
  static final String SMALL = "total < " + LIMIT + " AND city <> 'Z\u00fcrich'";

  @JmsListener(destination = "${shop.queue:orders}", selector = SMALL)
  public void small(String body) {}

  @JmsListener(id = "large", destination = "${shop.queue}", selector = """
      total >= ${shop.limit} \
      OR ${shop.rule}""")
  public void large(String body) {}
}
